version: 1
name: fleet
