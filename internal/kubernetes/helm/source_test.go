package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// publisher serves the chart app, both as a repository and as an OCI registry.
type publisher struct {
	*httptest.Server
	mu       sync.Mutex
	archives map[string][]byte // by version
	requests int
}

func newPublisher(t *testing.T) *publisher {
	p := &publisher{archives: map[string][]byte{}}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *publisher) publish(t *testing.T, version, values string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.archives[version] = packed(t, files{"Chart.yaml": []byte(chartYAML("app", version)), "values.yaml": []byte(values)})
}

func (p *publisher) count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests
}

func (p *publisher) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests++
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	pages, tags := map[string]string{"/index.yaml": "apiVersion: v1\nentries:\n  app:\n"}, []string{}
	blob := func(mediaType, data string) string {
		pages["/v2/app/blobs/"+digestOf([]byte(data))] = data
		return fmt.Sprintf(`{"mediaType":"application/vnd.cncf.helm.%s","digest":%q,"size":%d}`, mediaType, digestOf([]byte(data)), len(data))
	}
	for version, archive := range p.archives {
		pages["/index.yaml"] += fmt.Sprintf("  - {apiVersion: v2, name: app, version: %s, urls: [app-%[1]s.tgz]}\n", version)
		pages["/app-"+version+".tgz"] = string(archive)
		manifest := fmt.Sprintf(`{"schemaVersion":2,"mediaType":%q,"config":%s,"layers":[%s]}`, manifestType,
			blob("config.v1+json", `{"name":"app","version":"`+version+`"}`), blob("chart.content.v1.tar+gzip", string(archive)))
		pages["/v2/app/manifests/"+version], pages["/v2/app/manifests/"+digestOf([]byte(manifest))] = manifest, manifest
		tags = append(tags, strconv.Quote(version))
	}
	pages["/v2/app/tags/list"] = `{"tags":[` + strings.Join(tags, ",") + `]}`
	page, found := pages[r.URL.Path]
	if !found {
		http.NotFound(w, r)
		return
	}
	if strings.Contains(r.URL.Path, "/manifests/") {
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Docker-Content-Digest", digestOf([]byte(page)))
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	fmt.Fprint(w, page)
}

func packed(t *testing.T, content files) []byte {
	t.Helper()
	archive, err := content.pack()
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestDownloadsArePinned(t *testing.T) {
	for name, sourceAt := range map[string]func(url string) Source{
		"repository": func(url string) Source { return Source{Chart: "app", Repo: url, Version: "^1"} },
		"registry":   func(url string) Source { return Source{Chart: strings.Replace(url, "http", "oci", 1) + "/app"} },
		"URL":        func(url string) Source { return Source{Chart: url + "/app-1.0.0.tgz"} },
	} {
		t.Run(name, func(t *testing.T) {
			server, h, project := newPublisher(t), newHelm(t), t.TempDir()
			source := sourceAt(server.URL)
			wantFirst := func(h *Helm) {
				t.Helper()
				if chart, err := h.Load(t.Context(), project, source); err != nil || chart.Version != "1.0.0" {
					t.Fatalf("got %v, %v", chart, err)
				}
			}
			server.publish(t, "1.0.0", "a: 1")
			wantFirst(h)
			server.publish(t, "1.1.0", "a: 1")
			before := server.count()
			wantFirst(h)
			if server.count() != before {
				t.Error("a later run used the network")
			}
			wantFirst(newHelm(t)) // on a colleague's machine

			server.publish(t, "1.0.0", "a: 2")
			_, err := newHelm(t).Load(t.Context(), project, source)
			wantError(t, err, "has changed since it was pinned")
		})
	}
}

func TestAFolderGetsItsDependencies(t *testing.T) {
	server := newPublisher(t)
	server.publish(t, "1.0.0", "a: locked")
	server.publish(t, "1.1.0", "a: latest")
	project := writeFiles(t, map[string]string{
		"top/Chart.yaml": chartYAML("top", "1.0.0") + "dependencies: [{name: app, version: 1.x, repository: '" + server.URL +
			"'}, {name: lib, version: 1.0.0, repository: 'file://../lib'}, {name: held, version: 1.0.0, repository: '" + server.URL + "'}]",
		"top/Chart.lock":      "dependencies: [{name: app, version: 1.0.0}]",
		"top/charts/held.tgz": string(packed(t, files{"Chart.yaml": []byte(chartYAML("held", "1.0.0"))})),
		"lib/Chart.yaml":      chartYAML("lib", "1.0.0"),
	})
	chart, err := newHelm(t).Load(t.Context(), project, Source{Chart: "top"})
	if err != nil {
		t.Fatal(err)
	}
	present, err := presentDependencies(chart.files)
	if got := fmt.Sprint(present, err); got != "map[app:true held:true lib:true] <nil>" {
		t.Errorf("got %s", got)
	}
	if got := string(chart.files["charts/dependency-0/values.yaml"]); got != "a: locked" {
		t.Errorf("got %s", got)
	}
}

func TestBadSources(t *testing.T) {
	h, server := newHelm(t), newPublisher(t)
	archiveOf := func(header tar.Header) string {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		if err := tar.NewWriter(zipped).WriteHeader(&header); err != nil || zipped.Close() != nil {
			t.Fatal(err)
		}
		return archive.String()
	}
	project := writeFiles(t, map[string]string{
		"up.tgz":            archiveOf(tar.Header{Name: "app/../../x"}),
		"root.tgz":          archiveOf(tar.Header{Name: "/x"}),
		"link.tgz":          archiveOf(tar.Header{Name: "app/x", Typeflag: tar.TypeSymlink, Linkname: "../.."}),
		"huge.tgz":          archiveOf(tar.Header{Name: "app/x", Size: maxChartBytes + 1}),
		"page.tgz":          "<html>",
		"nested/Chart.yaml": chartYAML("app", "1.0.0"), "nested/charts/a.tgz": archiveOf(tar.Header{Name: `app\..\..\x`}),
		"circle/Chart.yaml": chartYAML("app", "1.0.0") + "dependencies: [{name: app, repository: 'file://.'}]",
		"good/Chart.yaml":   chartYAML("app", "1.0.0"),
	})
	for source, want := range map[Source]string{
		{Chart: "up.tgz"}:                 "leads outside its folder",
		{Chart: "root.tgz"}:               "leads outside its folder",
		{Chart: "nested"}:                 "leads outside its folder",
		{Chart: "link.tgz"}:               "is a link",
		{Chart: "huge.tgz"}:               "limit of 100 MiB",
		{Chart: "page.tgz"}:               "not a gzipped tar archive",
		{Chart: "circle"}:                 "in a circle",
		{Chart: "."}:                      "has no Chart.yaml",
		{Chart: "bitnami/redis"}:          "set Repo",
		{Chart: "good", Version: "2.0.0"}: "is at version 1.0.0",
		{Chart: "none", Repo: server.URL}: "cannot download the chart",
		{Chart: "app", Repo: strings.Replace(server.URL, "//", "//me:hunter2@", 1)}: "holds a login",
	} {
		_, err := h.Load(t.Context(), project, source)
		wantError(t, err, want)
	}
	if _, err := os.Stat(filepath.Join(project, pinFile)); err == nil {
		t.Error("something was pinned")
	}
}

func TestPinFormats(t *testing.T) {
	read, err := readPins("testdata/format1")
	pinned, _ := read.find(Source{Chart: "app", Repo: "https://charts.example.com/", Version: ">=1.0"})
	if err != nil || pinned.Version != "1.2.3" {
		t.Errorf("got %v, %v", read, err)
	}
	for text, want := range map[string]string{
		`{"format": 2, "charts": {}}`:                   "upgrade Purlin",
		`{"format": 1, "charts": [{"digest": "../x"}]}`: "64 hexadecimal digits",
		"{\n<<<<<<< ours\n=======\n>>>>>>> theirs\n}":   "merge conflict",
	} {
		_, err := readPins(writeFiles(t, map[string]string{pinFile: text}))
		wantError(t, err, want)
	}
}

func TestAPrivateRepositoryGoesByItsName(t *testing.T) {
	charts, h, project := newPublisher(t), newHelm(t), t.TempDir()
	charts.publish(t, "1.0.0", "a: 1")
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		charts.ServeHTTP(w, r)
	}))
	defer private.Close()
	_, err := h.Load(t.Context(), project, Source{Chart: "app", Repo: private.URL})
	wantError(t, err, "helm repo add")

	login := []string{"repo", "add", "team", private.URL, "--username=me", "--password=hunter2"}
	if _, err := h.run(t.Context(), project, []string{"HOME=" + h.getenv("HOME")}, nil, login...); err != nil {
		t.Fatal(err)
	}
	if _, err := h.Load(t.Context(), project, Source{Chart: "app", Repo: "team"}); err != nil {
		t.Fatal(err)
	}
}
