version: 1
name: chart
