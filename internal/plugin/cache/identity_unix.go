//go:build unix

package cache

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

func identity(file string) (id string, changed time.Time, ok bool) {
	var info unix.Stat_t
	if unix.Stat(file, &info) != nil {
		return "", time.Time{}, false
	}
	return fmt.Sprint(info.Dev, info.Ino, info.Size, info.Mtim.Nano(), info.Ctim.Nano()), time.Unix(info.Ctim.Unix()), true
}
