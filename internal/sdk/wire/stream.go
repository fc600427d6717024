package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"sync"
)

// MaxMessage bounds one line. It leaves room for a resource of the largest size
// after JSON's escapes.
const MaxMessage = 512 << 20

const bufferSize = 64 << 10

// Reader reads messages.
type Reader struct {
	lines *bufio.Scanner
	limit int
}

// NewReader returns a Reader that refuses a message longer than limit.
func NewReader(r io.Reader, limit int) *Reader {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, min(bufferSize, limit)), limit)
	lines.Split(wholeLines())
	return &Reader{lines, limit}
}

// wholeLines drops a last line that was cut short, as a dying writer leaves one,
// and looks at each byte of a long line once.
func wholeLines() bufio.SplitFunc {
	seen := 0
	return func(data []byte, _ bool) (int, []byte, error) {
		advance, _, _ := bufio.ScanLines(data[seen:], false)
		if advance == 0 {
			seen = len(data)
			return 0, nil, nil
		}
		advance += seen
		seen = 0
		return advance, data[:advance], nil
	}
}

// Read decodes the next message. It returns io.EOF when there are no more.
func (r *Reader) Read(message any) error {
	if r.lines.Scan() {
		if readRegister(r.lines.Bytes(), message) {
			return nil
		}
		return json.Unmarshal(r.lines.Bytes(), message)
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return errors.New("a message is over the limit of " + Mebibytes(r.limit))
	}
	return io.EOF // a broken pipe and a closed one mean the same
}

// Queue passes items to one consumer in batches, and never blocks a producer.
type Queue[T any] struct {
	mu     sync.Mutex
	items  []T
	closed bool
	wake   chan struct{}
}

// NewQueue returns an empty Queue.
func NewQueue[T any]() *Queue[T] { return &Queue[T]{wake: make(chan struct{}, 1)} }

// Put adds an item, unless the queue is closed.
func (q *Queue[T]) Put(item T) {
	q.change(func() {
		if !q.closed {
			q.items = append(q.items, item)
		}
	})
}

// Close makes Take return nil once the queue is empty.
func (q *Queue[T]) Close() { q.change(func() { q.closed = true }) }

func (q *Queue[T]) change(edit func()) {
	q.mu.Lock()
	edit()
	q.mu.Unlock()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// Take waits for items and returns all that there are.
func (q *Queue[T]) Take() []T {
	for {
		q.mu.Lock()
		items, closed := q.items, q.closed
		q.items = nil
		q.mu.Unlock()
		if len(items) > 0 || closed {
			return items
		}
		<-q.wake
	}
}

// Writer sends messages in the background, many to a write. It is safe for
// concurrent use. It reports no errors: the reading side sees a broken pipe too.
type Writer struct {
	queue *Queue[any]
	done  chan struct{}
}

// NewWriter returns a Writer, which must be closed.
func NewWriter(w io.Writer) *Writer {
	writer := &Writer{NewQueue[any](), make(chan struct{})}
	go writer.drain(bufio.NewWriterSize(w, bufferSize))
	return writer
}

func (w *Writer) drain(buffer *bufio.Writer) {
	defer close(w.done)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for batch := w.queue.Take(); batch != nil; batch = w.queue.Take() {
		for i, message := range batch {
			if !writeRegister(buffer, message) {
				_ = encoder.Encode(message)
			}
			batch[i] = nil
		}
		_ = buffer.Flush()
	}
}

// Send queues a message, which nobody may change afterwards. It does not block.
func (w *Writer) Send(message any) { w.queue.Put(message) }

// Close waits until the queued messages are written or the pipe is broken.
func (w *Writer) Close() {
	w.queue.Close()
	<-w.done
}
