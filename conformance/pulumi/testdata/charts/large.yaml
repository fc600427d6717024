color: outranked
size: large
