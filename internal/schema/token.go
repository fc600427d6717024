package schema

import "strings"

// SplitToken takes google-native:compute/alpha:Reservation apart.
func SplitToken(token string) (pkg, module, name string, ok bool) {
	parts := strings.Split(token, ":")
	if len(parts) != 3 || parts[0] == "" || parts[2] == "" || strings.Count(parts[1], "/") != 1 {
		return "", "", "", false
	}
	return parts[0], parts[1], parts[2], true
}
