package locate

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	binary = "pulumi-resource-dice"
	asset  = binary + "-v1.2.3-" + platform + ".tar.gz"
	list   = "pulumi-dice_1.2.3_checksums.txt"
	shelf  = "https://plugins.test/all"
)

// web is a loopback server that answers for every host, so that no request leaves the machine.
type web struct {
	*testing.T
	Finder
	dir, address string
	transport    http.RoundTripper
	pages        map[string]string // by host and path. A number is a status.

	mu             sync.Mutex
	asked, notices []string
}

func newWeb(t *testing.T, pages map[string]string) *web {
	w := &web{T: t, pages: pages, transport: http.DefaultTransport}
	w.Finder, w.dir = machine(t, "")
	w.Notice = func(text string) { w.note(&w.notices, text) }
	for _, name := range []string{noAcquisition, overrides, "GITHUB_TOKEN", "GITLAB_TOKEN"} {
		t.Setenv(name, "")
	}
	server := httptest.NewServer(w)
	w.address, http.DefaultTransport = server.Listener.Addr().String(), w
	t.Cleanup(func() { server.Close(); http.DefaultTransport = w.transport })
	return w
}

func (w *web) note(to *[]string, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*to = append(*to, text)
}

func (w *web) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host, r.URL.Scheme, r.URL.Host = r.URL.Host, "http", w.address
	return w.transport.RoundTrip(r)
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.note(&w.asked, strings.TrimSpace(r.Host+" "+r.Header.Get("Authorization")))
	switch page := w.pages[r.Host+r.URL.Path]; {
	case r.Header.Get("Authorization") == "token stale":
		out.WriteHeader(http.StatusUnauthorized)
	case page == "":
		out.WriteHeader(http.StatusNotFound)
	case page == "500":
		out.WriteHeader(http.StatusInternalServerError)
	default:
		_, _ = out.Write([]byte(page))
	}
}

// gets checks that the plugin that is found is the good one, and returns its path.
func (w *web) gets(want Request) string {
	w.Helper()
	want.Name = "dice"
	found, err := w.Find(w.Context(), want)
	if text, _ := os.ReadFile(found.Path); err != nil || string(text) != "good" || found.Version != "1.2.3" {
		w.Errorf("%+v: got %+v with %q, and %v", want, found, text, err)
	}
	return found.Path
}

func (w *web) refuses(want Request, message string) {
	w.Helper()
	want.Name = "dice"
	if found, err := w.Find(w.Context(), want); err == nil || !strings.Contains(err.Error(), message) || found.Path != "" {
		w.Errorf("got %+v and %v, want %q", found, err, message)
	}
}

func packed(content string, others ...tar.Header) string {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	entries := tar.NewWriter(zipped)
	_ = entries.WriteHeader(&tar.Header{Name: "./" + binary, Size: int64(len(content))})
	_, _ = entries.Write([]byte(content))
	for _, other := range others {
		_ = entries.WriteHeader(&other)
	}
	_, _ = entries.Close(), zipped.Close()
	return out.String()
}

func TestSources(t *testing.T) {
	good, tag := packed("good"), `{"tag_name":"v1.2.3"}`
	assets := `{"assets":[{"name":"` + asset + `","url":"https://hub.test/assets/1"}]}`
	hub := map[string]string{
		"hub.test/repos/team/pulumi-dice/releases/latest": tag, "hub.test/repos/team/pulumi-dice/releases/tags/v1.2.3": assets,
		"hub.test/assets/1": good,
	}
	for _, tc := range []struct {
		version, url, variable, asks string
		pages                        map[string]string
	}{
		{"", "", "GITHUB_TOKEN=t", "github.com", map[string]string{
			"api.github.com/repos/pulumi/pulumi-dice/releases/latest": tag, "github.com/pulumi/pulumi-dice/releases/download/v1.2.3/" + asset: good,
		}},
		{"1.2.3", "", "GITHUB_TOKEN=t", "get.pulumi.com", map[string]string{"get.pulumi.com/releases/plugins/" + asset: good}},
		{"", "github://hub.test/team", "GITHUB_TOKEN=t", "hub.test token t", hub},
		{"", "github://hub.test/team/pulumi-dice", "GITHUB_TOKEN=stale", "hub.test", hub},
		{"", "gitlab://lab.test/7", "GITLAB_TOKEN=t", "lab.test Bearer t", map[string]string{
			"lab.test/api/v4/projects/7/releases/permalink/latest": tag, "lab.test/api/v4/projects/7/releases/v1.2.3/downloads/" + asset: good,
		}},
		{"1.2.3", "https://a.test/${NAME}/${VERSION}/${OS}/", "GITHUB_TOKEN=t", "a.test", map[string]string{
			"a.test/dice/1.2.3/" + runtime.GOOS + "/" + asset: good,
		}},
		{"1.2.3", "", overrides + "=^x=y,^github://[^/]+/(?P<who>.+)/(.+)=https://m.test/${who}/$2/${VERSION}", "m.test", map[string]string{
			"m.test/pulumi/pulumi-dice/1.2.3/" + asset: good,
		}},
	} {
		t.Run(tc.asks, func(t *testing.T) {
			w := newWeb(t, tc.pages)
			name, text, _ := strings.Cut(tc.variable, "=")
			t.Setenv(name, text)
			w.gets(Request{Version: tc.version, DownloadURL: tc.url})
			if !slices.Contains(w.asked, tc.asks) {
				t.Errorf("asked %q, want %q among them", w.asked, tc.asks)
			}
			w.asked = nil
			t.Setenv(noAcquisition, "1")
			if w.gets(Request{DownloadURL: tc.url}); len(w.asked) > 0 {
				t.Errorf("a pinned plugin in the cache made calls: %q", w.asked)
			}
		})
	}
}

func TestDownloadsThatAreRefused(t *testing.T) {
	good, other := packed("good"), sha256.Sum256([]byte("other"))
	for message, tc := range map[string]struct {
		archive, list, url string
		stated             []byte
	}{
		"checksum in the program":  {good, "", shelf, other[:]},
		"checksum in its release":  {good, fmt.Sprintf("%x  %s\n", other, asset), shelf, nil},
		"cannot get the checksums": {good, "500", shelf, nil},
		"outside its folder":       {packed("good", tar.Header{Name: "../../out"}), "", shelf, nil},
		"is a link":                {packed("good", tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: ".."}), "", shelf, nil},
		"unexpected EOF":           {good[:len(good)/2], "", shelf, nil},
		"not a .tar.gz":            {"<html>log in first</html>", "", shelf, nil},
		"404":                      {"", "", shelf, nil},
		"is not HTTPS":             {good, "", "http://plugins.test/all", nil},
		"no form that is known":    {good, "", "s3://plugins.test", nil},
		"Git repository":           {good, "", "git://plugins.test/a/b", nil},
	} {
		t.Run(message, func(t *testing.T) {
			w := newWeb(t, map[string]string{"plugins.test/all/" + asset: tc.archive, "plugins.test/all/" + list: tc.list})
			w.refuses(Request{Version: "1.2.3", DownloadURL: tc.url, Checksums: map[string][]byte{platform: tc.stated}}, message)
			if left, _ := filepath.Glob(filepath.Join(w.dir, "cache/purlin/plugins/pulumi-*")); len(left) > 0 || exists(w.pinPath()) {
				t.Errorf("it was pinned, or left %q", left)
			}
		})
	}
}

func TestReleaseChecksums(t *testing.T) {
	good, elsewhere := packed("good"), fmt.Sprintf("%x", sha256.Sum256(nil))
	for _, sum := range []string{fmt.Sprintf("%x  ", sha256.Sum256([]byte(good))), fmt.Sprintf("%X  ./", sha1.Sum([]byte(good)))} {
		t.Run("", func(t *testing.T) {
			text := sum + asset + "\r\n" + elsewhere + " *" + binary + "-v1.2.3-plan9-arm.tar.gz\n"
			w := newWeb(t, map[string]string{"plugins.test/all/" + asset: good, "plugins.test/all/" + list: text})
			w.gets(Request{Version: "1.2.3", DownloadURL: shelf})
			read, err := readPins(w.pinPath())
			if err != nil || read.Plugins[0].Hashes["plan9-arm"] != elsewhere || strings.Contains(fmt.Sprint(w.notices), "on trust") {
				t.Errorf("pinned %+v, with %v and %q", read, err, w.notices)
			}
		})
	}
}

func TestFirstDownloadIsPinned(t *testing.T) {
	w, want := newWeb(t, map[string]string{"plugins.test/all/" + asset: packed("good")}), Request{Version: "1.2.3", DownloadURL: shelf}
	w.refuses(Request{DownloadURL: shelf}, "latest version cannot be found")
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { w.gets(want) })
	}
	if runs.Wait(); len(w.asked) != 2 || !strings.Contains(fmt.Sprint(w.notices), "on trust") {
		t.Errorf("four runs asked %q and said %q", w.asked, w.notices)
	}
	path := w.gets(want)
	put(t, path, "changed")
	put(t, path+".dll", "added")
	if w.gets(want); exists(path + ".dll") {
		t.Error("a file that the archive lacks was kept")
	}
	put(t, path, "changed")
	w.pages["plugins.test/all/"+asset] = packed("changed")
	w.refuses(want, "checksum in "+PinFile)
	t.Setenv(noAcquisition, "true")
	w.refuses(want, "forbids a download")
}

func TestFormat1(t *testing.T) {
	if read, err := readPins("testdata/format1/" + PinFile); err != nil || read.newest("dice") != "1.2.3" {
		t.Errorf("got %+v and %v", read, err)
	}
}
