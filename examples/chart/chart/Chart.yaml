apiVersion: v2
name: guestbook
version: 0.1.0
