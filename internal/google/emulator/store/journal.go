package store

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// ErrInUse means that another emulator has the folder open.
var ErrInUse = errors.New("another emulator is using the folder")

const (
	magic       = "purlin-emulator-1\n"
	keySize     = 32
	headerSize  = len(magic) + keySize
	frameHeader = 8 // the length, and its complement to tell damage from a cut-off write
)

// journal is a file of frames, each one commit. Frames are sealed with a key from
// the file's own header. That detects damage and keeps values that a program called
// secret out of searches and editors; it does not stop someone who has the file.
type journal struct {
	path string
	lock *flock.Flock
	file *os.File
	seal cipher.AEAD
	size int64
}

func openJournal(dir string, apply func(*Record)) (*journal, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	j := &journal{path: filepath.Join(dir, "journal"), lock: flock.New(filepath.Join(dir, "lock"))}
	if held, err := j.lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, ErrInUse
	}
	data, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = j.rewrite(nil)
	} else if err == nil {
		err = j.replay(data, apply)
	}
	if err != nil {
		return nil, errors.Join(err, j.close())
	}
	return j, nil
}

// replay applies every whole frame. A last frame that a kill cut short is dropped.
func (j *journal) replay(data []byte, apply func(*Record)) (err error) {
	if len(data) < headerSize || !bytes.HasPrefix(data, []byte(magic)) {
		return fmt.Errorf("%s is damaged or from another version of Purlin", j.path)
	}
	if j.seal, err = newSeal(data[len(magic):headerSize]); err != nil {
		return err
	}
	j.size = int64(headerSize)
	for rest := data[headerSize:]; len(rest) >= frameHeader; rest = data[j.size:] {
		length := binary.BigEndian.Uint32(rest)
		if length != ^binary.BigEndian.Uint32(rest[4:]) {
			return fmt.Errorf("%s is damaged at byte %d", j.path, j.size)
		}
		end := frameHeader + int64(length)
		if end > int64(len(rest)) {
			break
		}
		var batch []*Record
		plain, err := j.seal.Open(nil, nil, rest[frameHeader:end], nil)
		if err == nil {
			err = json.Unmarshal(plain, &batch)
		}
		if err != nil {
			return fmt.Errorf("%s is damaged at byte %d: %w", j.path, j.size, err)
		}
		for _, r := range batch {
			apply(r)
		}
		j.size += end
	}
	return nil
}

func newSeal(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func appendFrame(out []byte, seal cipher.AEAD, batch []*Record) ([]byte, error) {
	plain, err := json.Marshal(batch)
	if err != nil {
		return nil, err
	}
	length := uint32(len(plain) + seal.Overhead())
	out = binary.BigEndian.AppendUint32(out, length)
	out = binary.BigEndian.AppendUint32(out, ^length)
	return seal.Seal(out, nil, plain, nil), nil
}

// append does not sync: what the kernel has taken outlives the process.
func (j *journal) append(batch []*Record) error {
	frame, err := appendFrame(nil, j.seal, batch)
	if err != nil {
		return err
	}
	if j.file == nil {
		if err := os.Truncate(j.path, j.size); err != nil {
			return err
		}
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
	}
	if _, err := j.file.Write(frame); err != nil {
		return errors.Join(err, j.closeFile()) // the next append cuts off what got through
	}
	j.size += int64(len(frame))
	return nil
}

// rewrite replaces the journal, by rename, with one that holds the given records.
func (j *journal) rewrite(records []*Record) error {
	key := make([]byte, keySize)
	rand.Read(key)
	seal, err := newSeal(key)
	if err != nil {
		return err
	}
	data := append([]byte(magic), key...)
	for batch := range slices.Chunk(records, 1000) {
		if data, err = appendFrame(data, seal, batch); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(j.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close(), j.closeFile()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), j.path); err != nil {
		return err
	}
	j.seal, j.size = seal, int64(len(data))
	return nil
}

func (j *journal) closeFile() error {
	f := j.file
	j.file = nil
	if f == nil {
		return nil
	}
	return f.Close()
}

func (j *journal) close() error { return errors.Join(j.closeFile(), j.lock.Close()) }
