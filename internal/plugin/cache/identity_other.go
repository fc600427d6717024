//go:build !unix

package cache

import "time"

// identity has none to give: on Windows, whoever writes a file can set all of its times.
func identity(string) (id string, changed time.Time, ok bool) { return "", time.Time{}, false }
