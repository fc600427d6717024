version: 1
name: webapp
