collections:
  projects.locations.keyRings: {idPattern: '[-\w]{1,63}'}
  projects.locations.keyRings.cryptoKeys: {idPattern: '[-\w]{1,63}'}
