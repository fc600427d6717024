package limits

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const refusalMemory = 1024 * mib

// wide returns an object of n fields, which serves as data and as a schema's properties.
func wide(n, text int) string {
	fields := make([]string, n)
	for i := range fields {
		fields[i] = fmt.Sprintf(`"k%d":{"type":"string","description":"%s"}`, i, strings.Repeat("x", text))
	}
	return "{" + strings.Join(fields, ",") + "}"
}

// deep returns such an object of n schemas, one in another: 2n levels of JSON.
func deep(n int) string {
	return strings.Repeat(`{"k":{"type":"object","properties":`, n) + "{}" + strings.Repeat("}}", n)
}

// aliases returns an object that stands for nine to the power of levels copies of a text.
func aliases(levels, text int) string {
	out := "{a0: &a0 " + strings.Repeat("x", text)
	for i := range levels {
		out += fmt.Sprintf(", a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	return out + "}"
}

// write makes an input of items that each hold the object.
func (r reader) write(t *testing.T, items int, object string) string {
	path := filepath.Join(t.TempDir(), cmp.Or(r.file, "input"))
	file, err := os.Create(path)
	must(t, err)
	out := bufio.NewWriter(file)
	before, after, _ := strings.Cut(r.item, "@")
	for i, lead := 1, r.head; i <= items; i, lead = i+1, r.between {
		fmt.Fprint(out, lead, strings.ReplaceAll(before, "#", strconv.Itoa(i)), object, after)
	}
	fmt.Fprint(out, r.tail)
	must(t, errors.Join(out.Flush(), file.Close()))
	return path
}

// filled makes an input of about so many MiB, and no more.
func (r reader) filled(t *testing.T, size int) string {
	object := wide(16, 4000)
	return r.write(t, size*mib/(len(object)+len(r.item)+20), object)
}

func each(t *testing.T, applies func(reader) bool, test func(t *testing.T, name string, r reader)) {
	for name, r := range readers() {
		if applies(r) {
			t.Run(name, func(t *testing.T) { test(t, name, r) })
		}
	}
}

func all(reader) bool       { return true }
func hasForm(r reader) bool { return r.item != "" }
func roomy(r reader) bool   { return !r.fixed }
func isYAML(r reader) bool  { return r.isYAML }

func refused(t *testing.T, name, path, want string) {
	t.Helper()
	o, err := job{name, path, refusalMemory}.run(t.Context())
	if must(t, err); !strings.Contains(o.Err, want) {
		t.Errorf("got %q, want %q", o.Err, want)
	}
}

func accepted(t *testing.T, j job) outcome {
	t.Helper()
	o, err := j.run(t.Context())
	if must(t, err); o.Err != "" {
		t.Fatal(o.Err)
	}
	return o
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheCapOnMemoryHolds(t *testing.T) {
	const name = "manifest in JSON"
	path := readers()[name].write(t, 1, "{}")
	must(t, os.Truncate(path, 255*mib))
	if _, err := (job{name, path, 128 * mib}).run(t.Context()); err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("got %v", err)
	}
}

func TestTooLarge(t *testing.T) {
	each(t, all, func(t *testing.T, name string, r reader) {
		want := fmt.Sprintf("limit of %d MiB", r.limit)
		if r.inMemory {
			refused(t, name, r.filled(t, r.limit+2), want)
			return
		}
		path := r.write(t, 1, "{}")
		for _, size := range []int64{int64(r.limit)*mib + 1, 64 << 30} { // the file is sparse
			must(t, os.Truncate(path, size))
			refused(t, name, path, want)
		}
	})
}

func TestTooDeep(t *testing.T) {
	each(t, hasForm, func(t *testing.T, name string, r reader) {
		if !r.fixed {
			accepted(t, job{name, r.write(t, 1, deep(90)), refusalMemory})
		}
		refused(t, name, r.write(t, 1, deep(300)), "limit of 200")
		if !r.inMemory { // past where the libraries give up with words of their own
			refused(t, name, r.write(t, 1, deep(20_000)), "limit of 200")
		}
	})
}

func TestAliases(t *testing.T) {
	each(t, isYAML, func(t *testing.T, name string, r reader) {
		refused(t, name, r.write(t, 1, aliases(20, 1)), "limit of 16 MiB")
		refused(t, name, r.write(t, 1, aliases(3, 900_000)), "limit of 16 MiB")
	})
}

// inStep checks two runs whose inputs differ by a factor. Work in the square of the
// input would cost that factor more again, so the margins can be wide.
func inStep(t *testing.T, factor int, small, large outcome) {
	t.Helper()
	t.Logf("%d MiB allocated in %v; for %d times the input, %d MiB in %v",
		small.Allocated/mib, small.CPU, factor, large.Allocated/mib, large.CPU)
	if large.Allocated > 2*uint64(factor)*small.Allocated || large.CPU > 4*time.Duration(factor)*max(small.CPU, 50*time.Millisecond) {
		t.Error("the cost grows faster than the input")
	}
}

func TestManyKeys(t *testing.T) {
	each(t, roomy, func(t *testing.T, name string, r reader) {
		cost := func(keys int) outcome { return accepted(t, job{name, r.write(t, 1, wide(keys, 1)), refusalMemory}) }
		inStep(t, 32, cost(2000), cost(64_000))
	})
}

func TestJustBelowTheLimit(t *testing.T) {
	each(t, roomy, func(t *testing.T, name string, r reader) {
		memory := refusalMemory + 12*uint64(r.limit)*mib
		inStep(t, 16, accepted(t, job{name, r.filled(t, r.limit/16), memory}), accepted(t, job{name, r.filled(t, r.limit-1), memory}))
	})
}
