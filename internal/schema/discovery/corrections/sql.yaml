collections:
  users: {id: body}
