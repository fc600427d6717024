package plugin

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
)

// A log is the text file in which one keeper records its writes, a line each time. No write waits for the disk: the file
// outlasts any kill, and what a power cut takes from it counts as lost. While it lives, the keeper locks a file beside it.
const (
	recordFormat = "purlin-replies" // VERSION: the first line
	recordTaken  = "taken"          // ID: the write is about to be sent
	recordReply  = "reply"          // ID SEALED
	recordLost   = "lost"           // ID: the write ended with no reply
	// recordComplete says that every write that was or will be sent is named above.
	recordComplete = "complete"

	logVersion = "1"
	lockSuffix = ".lock"
)

type logWriter struct {
	lock *flock.Flock

	mu   sync.Mutex
	file *os.File
	err  error // after one failure nothing more is written, since the last line may be torn
}

func createLog(path string) (*logWriter, error) {
	w := &logWriter{lock: flock.New(path + lockSuffix)}
	if err := w.lock.Lock(); err != nil {
		return nil, err
	}
	var err error
	if w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		w.unlock()
		return nil, err
	}
	w.err = w.append(recordFormat, logVersion) // the first write reports it
	return w, nil
}

func (w *logWriter) append(fields ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		_, w.err = w.file.WriteString(strings.Join(fields, " ") + "\n")
	}
	return w.err
}

// markComplete syncs first, so that no power cut can leave the mark without the lines that it vouches for.
func (w *logWriter) markComplete() {
	if w.file.Sync() == nil {
		_ = w.append(recordComplete) // without it, a write that was never sent counts as lost
	}
}

// close ignores errors, as there is nobody left to tell.
func (w *logWriter) close(discard bool) {
	if !discard {
		_ = w.file.Sync()
	}
	_ = w.file.Close()
	if discard {
		_ = os.Remove(w.file.Name())
	}
	w.unlock()
}

func (w *logWriter) unlock() {
	_ = w.lock.Unlock()
	_ = os.Remove(w.lock.Path())
}

// keeperLives reports whether a log may still grow.
func keeperLives(log string) (bool, error) {
	lock := flock.New(log+lockSuffix, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, errors.Join(err, lock.Close())
}

// logReader follows what a log says of one write.
type logReader struct {
	file   *os.File
	id     string
	offset int64

	taken, lost, complete bool
	sealed                string
}

// catchUp reads the whole lines that are new.
func (r *logReader) catchUp() error {
	if _, err := r.file.Seek(r.offset, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(r.file); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.offset += int64(len(line))
		if err := r.note(strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
}

func (r *logReader) note(line string) error {
	kind, rest, _ := strings.Cut(line, " ")
	id, sealed, _ := strings.Cut(rest, " ")
	switch {
	case kind == recordFormat && rest != logVersion:
		return &diag.Error{
			Source: r.file.Name(), Cause: fmt.Errorf("these replies are in format %s, which a later Purlin wrote", rest), Next: "upgrade Purlin",
		}
	case kind == recordComplete:
		r.complete = true
	case id == r.id:
		r.taken, r.lost, r.sealed = true, kind == recordLost, sealed
	}
	return nil
}

const keySize = 32

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func seal(key []byte, id string, reply []byte) (string, error) {
	box, err := newCipher(key)
	if err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(box.Seal(nil, nil, reply, []byte(id))), nil
}

func unseal(key []byte, id, sealed string) ([]byte, error) {
	box, err := newCipher(key)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(sealed)
	if err != nil {
		return nil, err
	}
	return box.Open(nil, nil, data, []byte(id))
}
