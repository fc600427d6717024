color: none
size: small
password: none
