package transport

import "net/url"

// IsServer reports whether a URL can be an endpoint: a server, with a path at most.
func IsServer(u *url.URL) bool {
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	return isHTTP && u.Host != "" && u.RawQuery == "" && u.Fragment == ""
}
