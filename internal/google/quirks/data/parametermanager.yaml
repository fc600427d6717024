all: {regionalHost: "parametermanager.{region}.rep"}
