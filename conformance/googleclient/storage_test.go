package googleclient

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"google.golang.org/api/googleapi"
	storage "google.golang.org/api/storage/v1"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestStorage(t *testing.T) {
	c := start(t, emulator.Options{LogSize: 100})
	s := must(storage.NewService(t.Context(), c.at("storage.googleapis.com/storage/v1/")...))(t)
	bucket := must(s.Buckets.Insert(project, &storage.Bucket{Name: "site", Location: "eu"}).Do())(t)
	equal(t, "the location", bucket.Location, "EU")

	large := bytes.Repeat([]byte("0123456789"), 60_000)
	for name, data := range map[string][]byte{"docs/a b?.txt": []byte("hello"), "docs/empty": {}, "large": large} {
		sent := must(s.Objects.Insert("site", &storage.Object{Name: name}).Media(bytes.NewReader(data), googleapi.ChunkSize(256<<10)).Do())(t)
		equal(t, "the size", sent.Size, uint64(len(data)))
		reply := must(s.Objects.Get("site", name).Download())(t)
		equal(t, "whether "+name+" came back whole", bytes.Equal(must(io.ReadAll(reply.Body))(t), data), true)
		reply.Body.Close()
	}
	chunks := 0
	for _, r := range c.Requests() {
		if r.Query.Has("upload_id") {
			chunks++
		}
	}
	equal(t, "the number of chunks", chunks, 3)

	again := s.Objects.Insert("site", &storage.Object{Name: "large"}).IfGenerationMatch(0).Media(strings.NewReader("x"))
	refusal(again.Do())(t, 412, "conditionNotMet")
	list := must(s.Objects.List("site").Delimiter("/").Do())(t)
	equal(t, "the listing", strings.Join(list.Prefixes, " ")+" "+list.Items[0].Name, "docs/ large")
	refusal(0, s.Buckets.Delete("site").Do())(t, 400, "failedPrecondition")
	for _, o := range must(s.Objects.List("site").Do())(t).Items {
		equal(t, "the error of a delete", s.Objects.Delete("site", o.Name).IfGenerationMatch(o.Generation).Do(), nil)
	}
	equal(t, "the error of a delete", s.Buckets.Delete("site").Do(), nil)
	c.WantEmpty()
}
