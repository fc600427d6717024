version: 1
name: landing-zone
