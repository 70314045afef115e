format: 1
name: diku
