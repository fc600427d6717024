package kubernetes

import "github.com/purlin-iac/purlin/internal/value"

// HasSetting reports whether the provider takes a setting of that name.
func HasSetting(name string) bool {
	return checkSettings(value.Object{name: value.String("true")}) == nil // the value suits a text and a switch
}
