color: red
password: none
extra: {gone: yes}
