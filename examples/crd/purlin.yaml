version: 1
name: crd
