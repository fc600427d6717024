version: 1
name: shop
