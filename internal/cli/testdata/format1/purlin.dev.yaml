# A settings file of version 1.
version: 1
config:
  ports: [80, 443]
  protect: true
  withPassword: true
  token: !secret EF30Qh8u82WeP7BeBAvp8SOKaHD7YPa3oBwhwuVZvF9dm/0tC7OVxV3OBQ==
key: YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IHNjcnlwdCByMG8rKy9TaU5hZnpsSTlwNDgzRUZ3IDE4CktKL0pyaWRTeDM5bTFRblFjcy9KbnFKV2lBMFJRaFppWkJMN01rWUg2NDgKLS0tIGpBcTVraUlIV3RrREYyUDNwR2ZkTW5QSmxYY1hvQlpzZTBDbi9pcndtYUEKpz12+5uDIlIYovIQcVl1vtrRtcVU7+9Lg5+fap2WGbv9Iwh1gkWnFOcXt0hNF4Y0jqpPJiv/85m2MBQpEM2LgA==
