package gcs

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
)

const (
	headerKey      = "purlin"
	slotDigits     = 16
	largestContent = 1 << 30
)

// header is what a listing tells of an object of the log.
type header struct {
	Format int   `json:"format"`
	Slot   int64 `json:"slot"`
	Parent int64 `json:"parent,omitempty"` // zero for a base
	Level  int   `json:"level,omitempty"`  // how often its oldest entries have been merged
	Bytes  int   `json:"bytes,omitempty"`  // of the content, before it is compressed
	Exists bool  `json:"exists,omitempty"` // whether there is a stack, once this is applied

	Lock     string        `json:"lock"` // random for each claim
	Write    string        `json:"write"`
	Holder   state.Holder  `json:"holder"`
	Lease    time.Duration `json:"lease"`
	Released bool          `json:"released,omitempty"`
	Fence    bool          `json:"fence,omitempty"`
}

// content is an object's data. It repeats its place, so that a mix-up shows.
type content struct {
	Slot   int64   `json:"slot"`
	Parent int64   `json:"parent"`
	Change *change `json:"change"`
}

// link is one object of the log.
type link struct {
	header
	object object
	change *change // nil if it changes nothing, or has not been fetched
}

func slotName(slot int64) string { return fmt.Sprintf("%0*d", slotDigits, slot) }

// parseSlot returns zero for a name that is not the log's.
func parseSlot(name string) int64 {
	slot, err := strconv.ParseInt(name, 10, 64)
	if err != nil || slot < 0 || slotName(slot) != name {
		return 0
	}
	return slot
}

// held reports whether a head stands for a lock that is in force.
func (l *link) held() bool { return !l.Released && l.object.age <= l.Lease }

// isValidAt reports whether h can be the header of the object in a slot.
func (h header) isValidAt(slot int64) bool {
	parentIsEarlier := 0 <= h.Parent && h.Parent < slot
	sizeIsAllowed := 0 <= h.Bytes && h.Bytes <= largestContent
	return h.Format >= 1 && h.Slot == slot && parentIsEarlier && sizeIsAllowed
}

func parseLink(o object, slot int64) (*link, error) {
	l := &link{object: o}
	err := json.Unmarshal([]byte(o.Metadata[headerKey]), &l.header)
	switch {
	case l.Format > state.Format:
		return nil, &state.NewerError{Format: l.Format}
	case err != nil, !l.isValidAt(slot):
		return nil, damage{fmt.Errorf("the %q metadata of object %s is missing or wrong", headerKey, slotName(slot))}
	}
	return l, nil
}

// encode returns l's data and sets its size. A compressor is costly to make, so the
// caller lends one.
func (l *link) encode(compressor *gzip.Writer) ([]byte, error) {
	if l.change == nil {
		return nil, nil
	}
	plain, err := json.Marshal(content{l.Slot, l.Parent, l.change})
	if err != nil {
		return nil, err
	}
	l.Bytes = len(plain)
	if l.Bytes > largestContent {
		return nil, fmt.Errorf("the state and its history are larger than the limit of %d MiB", largestContent>>20)
	}
	var packed bytes.Buffer
	compressor.Reset(&packed)
	_, err = compressor.Write(plain)
	err = errors.Join(err, compressor.Close())
	return packed.Bytes(), err
}

func (l *link) decode(data []byte) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	plain, err := io.ReadAll(io.LimitReader(unpacked, int64(l.Bytes)+1))
	if err != nil {
		return err
	}
	var c content
	isWhole := len(plain) == l.Bytes && json.Unmarshal(plain, &c) == nil && c.Change != nil
	if !isWhole || c.Slot != l.Slot || c.Parent != l.Parent {
		return errors.New("its content does not match its metadata")
	}
	l.change = c.Change
	return nil
}

// damage is a fault in what the bucket holds.
type damage struct{ error }
