package gcs

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/state/storetest"
)

// The model lets no merge save a byte, which is the worst case.
func TestCompactionIsLinearAndKeepsChainsShort(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ base, each, appends int }{
		"a growing stack":             {100, 1000, 100_000},
		"small edits to a huge stack": {100 << 20, 300, 20_000},
		"renewals":                    {1000, 0, 20_000},
	} {
		c, written, longest := chain{{header: header{Bytes: tc.base, Exists: true}}}, 0, 0
		for range tc.appends {
			keep, level := c.compaction()
			next := &link{header: header{Level: level, Bytes: tc.each, Exists: true}}
			for _, l := range c[keep:] {
				next.Bytes += l.Bytes
			}
			c = append(c[:keep], next)
			written, longest = written+next.Bytes, max(longest, len(c))
		}
		if added := tc.each * tc.appends; written > 6*added || longest > 60 {
			t.Errorf("%s: wrote %d bytes to add %d, with up to %d links", name, written, added, longest)
		}
	}
}

func TestRequests(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.open(Options{})
	w := r.lock(p, "me")
	journal := r.appendEach(w, storetest.First())
	journal = append(journal, r.appendEach(w, puts(1, 300)...)...)
	r.must(sleep(r.Context(), writeInterval))
	r.must(w.Unlock())
	written := r.server.Counts()
	if reads := written.Requests - written.Uploads - written.Deletes; written.Uploads != len(journal)+2 || reads != 2 {
		t.Errorf("%d appends, a claim and a release took %+v", len(journal), written)
	}
	r.expect(journal...)
	if reads, left := r.server.Counts().Requests-written.Requests, len(r.objects()); reads > 2*fanout || left > 2*fanout {
		t.Errorf("a load took %d requests, and %d objects are left", reads, left)
	}
}
