version: 1
name: loadbalancer
