package state

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
)

// The versions of stored and exported state. Format 2 adds fields to format 1, so this release
// reads both alike. A release that knows only format 1 would drop those fields, so a store
// raises its format in the same write that first needs it.
const (
	FirstFormat = 1
	Format      = 2
)

// FormatFor returns the format that a store must have once it holds the entries. The seed
// that a preview stores fits the first, so a preview shuts no earlier release out.
func FormatFor(entries []Entry) int {
	for _, e := range entries {
		if !e.isSeed() {
			return Format
		}
	}
	return FirstFormat
}

func (e Entry) isSeed() bool {
	if e.Meta == nil || len(e.Remove)+len(e.Put)+len(e.Close)+len(e.Open)+len(e.Notes) > 0 {
		return false
	}
	return reflect.DeepEqual(*e.Meta, Meta{Project: e.Meta.Project, Seed: e.Meta.Seed})
}

const (
	stampStart  = `,"crc":"`
	stampLength = len(stampStart + `01234567"}`)
)

// Stamp gives the JSON of a stored object a checksum, as its last field. It may reuse body.
func Stamp(body []byte) []byte {
	if len(body) == 0 {
		return body
	}
	open := body[:len(body)-1]
	return appendStamp(open, open)
}

func appendStamp(to, open []byte) []byte {
	return fmt.Appendf(to, stampStart+`%08x"}`, crc32.ChecksumIEEE(open))
}

// CheckStamp fails if a body has changed since Stamp. One from format 1 has no checksum, and passes.
func CheckStamp(body []byte) error {
	cut := len(body) - stampLength
	if cut < 0 || !bytes.HasPrefix(body[cut:], []byte(stampStart)) {
		return nil
	}
	var room [stampLength]byte
	if !bytes.Equal(body[cut:], appendStamp(room[:0], body[:cut])) {
		return errors.New("a row does not match its checksum")
	}
	return nil
}
