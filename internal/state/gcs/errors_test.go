package gcs

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func TestBadURLs(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"gs://": "bucket's name", "gs://Bucket/x": "bucket's name", "gs://abc:1/x": "bucket's name", "s3://abc": "malformed",
		"gs://me:canary@abc/x": "password", "gs://abc/%zcanary": "malformed", "gs://abc/x#canary": "malformed",
		"gs://abc/a//b": "prefix", "gs://abc/../b": "prefix", "gs://abc/a%0Ab": "prefix", "gs://abc/%ff": "prefix",
		"gs://abc?key=canary": "other than lease", "gs://abc?lease=2s&key=canary": "other than lease",
		"gs://abc?lease=canary": "1s to 1h", "gs://abc?lease=0s": "1s to 1h", "gs://abc?lease=2h": "1s to 1h",
	} {
		_, err := Open(t.Context(), Options{URL: url, Project: "shop", Client: &http.Client{}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func withToken(token string) exchange {
	return func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		request.Header.Set("Authorization", "Bearer "+token)
		return send()
	}
}

func TestAccessAndPlaces(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.open(Options{})
	w := r.lock(p, "me")
	journal := r.appendEach(w, storetest.First())

	p.intercept(withToken(gcstest.ReadOnlyToken))
	_, err := p.Load(t.Context(), "dev")
	r.must(err)
	_, err = p.TryLock(t.Context(), "other", state.Holder{})
	for _, err := range []error{err, w.Append(t.Context(), put(1)), w.Drop(t.Context())} {
		if r.wantError(err, "roles/storage.objectUser"); !errors.Is(err, state.ErrReadOnly) {
			t.Errorf("%v is not ErrReadOnly", err)
		}
	}
	p.intercept(withToken(gcstest.StrangerToken))
	if _, err = p.Load(t.Context(), "dev"); errors.Is(err, state.ErrReadOnly) {
		t.Error("a store that cannot be read is not read-only")
	}
	r.wantError(err, "gs://state/p/shop/dev", "roles/storage.objectViewer")
	p.between.Store(nil)
	r.expect(append(journal, r.appendEach(w, put(2))...)...)

	_, err = r.open(Options{URL: "gs://absent/p"}).Load(t.Context(), "dev")
	r.wantError(err, `bucket "absent"`, "does not exist")

	for _, place := range []Options{
		{URL: "gs://state"}, {URL: "gs://state/p/shop"}, {Project: "sho"}, {Project: "shop/dev"}, {URL: "gs://state/a%20b+&%3F%23%25=é/x/"},
	} {
		other := r.open(place)
		before, err := other.Stacks(t.Context())
		r.must(err)
		r.appendEach(r.lock(other, "me"), storetest.First())
		if loaded, err := other.Load(t.Context(), "dev"); len(before) > 0 || err != nil || loaded.Serial != 1 {
			t.Errorf("%+v: had stacks %v, then %v, %v", place, before, loaded, err)
		}
	}
	if len(r.server.Objects("a b+&?#%=é/x/shop/dev/")) == 0 {
		t.Error("an odd prefix was not kept as it is")
	}
}

func TestLastingRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for code, want := range map[int]string{
		401: "gcloud auth", 412: "Precondition Failed (412)", 429: "(429)", 503: "check the network",
		302: "(302)", 200: "not what Cloud Storage sends",
	} {
		p := r.open(Options{})
		p.intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
			if request.Method == upload {
				return status(code)(request, send)
			}
			return send()
		})
		_, err := p.TryLock(t.Context(), "dev", state.Holder{})
		r.wantError(err, want)
	}
}

func TestDamage(t *testing.T) {
	t.Parallel()
	shared := newRig(t)
	for name, tc := range map[string]struct {
		spoil func(o, neighbour *gcstest.Object)
		want  string
	}{
		"missing":     {func(o, _ *gcstest.Object) { o.Name += ".moved" }, "object 0000000000000003 is missing"},
		"emptied":     {func(o, _ *gcstest.Object) { o.Data = nil }, "damaged"},
		"cut short":   {func(o, _ *gcstest.Object) { o.Data = o.Data[:len(o.Data)-1] }, "damaged"},
		"a bit wrong": {func(o, _ *gcstest.Object) { o.Data[len(o.Data)/2] ^= 1 }, "damaged"},
		"swapped":     {func(o, neighbour *gcstest.Object) { o.Data = neighbour.Data }, "does not match"},
		"no metadata": {func(o, _ *gcstest.Object) { o.Metadata = nil }, "metadata of object 0000000000000003"},
		"newer":       {func(o, _ *gcstest.Object) { o.Metadata[headerKey] = `{"format":3,"slot":"x"}` }, "format 3"},
	} {
		t.Run(name, func(t *testing.T) {
			r := shared.at(t)
			p := r.open(Options{})
			w := r.lock(p, "me")
			r.appendEach(w, storetest.First(), put(1), put(2))
			r.sweep(w)
			r.must(p.Close())
			objects := r.objects() // the three entries and a release
			r.server.Delete(objects[1].Name)
			tc.spoil(&objects[1], &objects[2])
			r.server.Put(objects[1])
			before := r.objects()
			_, err := p.Load(t.Context(), "dev")
			r.wantError(err, tc.want, "left untouched")
			_, err = p.TryLock(t.Context(), "dev", state.Holder{})
			if r.wantError(err, tc.want); !reflect.DeepEqual(r.objects(), before) {
				t.Error("the bucket was changed")
			}
		})
	}
}

func TestListingsHavePages(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.open(Options{})
	w := r.lock(p, "me")
	journal := r.appendEach(w, storetest.First(), put(1), put(2), put(3), put(4))
	r.sweep(w)
	p.intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		request.URL.RawQuery = strings.Replace(request.URL.RawQuery, "maxResults=1000", "maxResults=2", 1)
		return send()
	})
	before := r.server.Counts().Requests
	loaded, err := p.Load(t.Context(), "dev")
	r.must(err)
	if requests := r.server.Counts().Requests - before; loaded.Serial != 5 || requests != 3+len(journal) {
		t.Errorf("read serial %d in %d requests", loaded.Serial, requests)
	}
}

func TestFormat1StaysReadable(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	journal := append([]state.Entry{storetest.First()}, puts(1, fanout)...)
	journal = append(journal, state.Entry{
		Remove: []state.Key{1}, Open: []*state.Intent{{Key: 2, Op: state.Delete}}, Serial: 40, Notes: []state.Note{{Action: "noted"}},
	})
	r.restore("testdata/format1.json")
	r.expect(journal...)
	p := r.open(Options{})
	r.expect(append(journal, r.appendEach(r.lock(p, "me"), put(99))...)...)
	if notes, err := p.History(t.Context(), "dev"); err != nil || len(notes) != 1 || notes[0].Action != "noted" {
		t.Errorf("the history is %v, %v", notes, err)
	}
}
