kinds:
  datastores:
    computed: {self: '/{name}'}
