title: Guestbook
replicas: 1
image: nginx:1.29
