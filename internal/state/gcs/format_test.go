package gcs

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

var record = flag.Bool("record", false, "write the fixture of the present format")

// restore puts a fixture's objects in the bucket, under the rig's own prefix.
func (r rig) restore(fixture string) {
	data, err := os.ReadFile(fixture)
	var objects []gcstest.Object
	r.must(errors.Join(err, json.Unmarshal(data, &objects)))
	for _, o := range objects {
		o.Name = r.prefix + "/shop/dev/" + o.Name[len(o.Name)-slotDigits:]
		r.server.Put(o)
	}
}

func (r rig) wantFormat(want int, after string) {
	r.Helper()
	objects := r.objects()
	var head header
	if r.must(json.Unmarshal([]byte(objects[len(objects)-1].Metadata[headerKey]), &head)); head.Format != want {
		r.Errorf("after %s the format is %d, want %d", after, head.Format, want)
	}
}

func TestFormat2StaysReadable(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	if *record {
		w := r.lock(r.open(Options{}), "me")
		r.appendEach(w, storetest.Seed(), storetest.SecondFormat())
		r.must(w.Unlock())
		data, err := json.MarshalIndent(r.objects(), "", " ")
		r.must(errors.Join(err, os.WriteFile("testdata/format2.json", data, 0o600)))
		return
	}
	r.restore("testdata/format2.json")
	r.expect(storetest.Seed(), storetest.SecondFormat())
}

func TestOnlyAWriteRaisesTheFormat(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.restore("testdata/format1.json")
	r.must(r.lock(r.open(Options{}), "declined").Unlock())
	r.wantFormat(1, "a lock")
	w := r.lock(r.open(Options{}), "me")
	r.appendEach(w, put(99))
	r.wantFormat(2, "a write")
	r.must(w.Unlock())
	r.lock(r.open(Options{}), "next")
	r.wantFormat(2, "the next lock")
}
