// Package gcstest runs fsouza/fake-gcs-server on loopback, behind a front that adds what
// it lacks: the limit of one write a second to a name, ifGenerationMatch on delete,
// rewrite and compose, read-only access, latency and counts. A test that meets the limit
// fails. Only tests and benchmarks import this package.
package gcstest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	// Bucket is the one bucket that exists.
	Bucket = "state"
	// ReadOnlyToken is an access token that may read and not write.
	ReadOnlyToken = "read-only"
	// StrangerToken is an access token that may do neither. Any other, or none, may do both.
	StrangerToken = "stranger"
)

// Options shape a server.
type Options struct {
	// Latency is added to each request, half before it takes effect and half after.
	Latency time.Duration
	// MayMeetLimit is for a test that means to write to a name twice in a second.
	MayMeetLimit bool
}

// Counts are what a server has been asked so far.
type Counts struct {
	Requests, Uploads, Deletes int
	BytesWritten               int // of requests' bodies
	Limited                    int // writes that were refused with status 429
}

// Server is a Cloud Storage with one bucket.
type Server struct {
	t            testing.TB
	options      Options
	url, backend string
	client       *http.Client

	writing sync.Mutex // makes a write's checks and its effect one step
	written map[string]time.Time

	mu     sync.Mutex
	counts Counts
}

// Start starts a server that ends with the test. The first on a machine builds the fake.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	s := &Server{
		t: t, options: options, backend: startBackend(t), written: map[string]time.Time{},
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}},
	}
	status, body := s.forward(http.MethodPost, "/storage/v1/b", "application/json", []byte(`{"name":"`+Bucket+`"}`))
	if status != http.StatusOK {
		t.Fatalf("making the bucket: %d %s", status, body)
	}
	front := httptest.NewServer(http.HandlerFunc(s.serve))
	s.url = front.URL
	t.Cleanup(func() {
		front.Close()
		s.client.CloseIdleConnections()
		if limited := s.Counts().Limited; limited > 0 && !options.MayMeetLimit {
			t.Errorf("%d writes came within a second of the last to the same object", limited)
		}
	})
	return s
}

// URL is for STORAGE_EMULATOR_HOST, PURLIN_GOOGLE_ENDPOINT or gcs.Options.Endpoint.
func (s *Server) URL() string { return s.url }

// Counts returns the counts so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Object is an object of the bucket.
type Object struct {
	Name     string            `json:"name"`
	Metadata map[string]string `json:"metadata"`
	Data     []byte            `json:"data"`
}

// Text returns the metadata and the data, unpacked, for a search.
func (o Object) Text() string {
	data := o.Data
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(unpacked)
	}
	metadata, _ := json.Marshal(o.Metadata)
	return string(metadata) + string(data)
}

// Objects returns the objects under a prefix, by name. Like Put and Delete it goes
// straight to the fake, and is neither counted nor limited.
func (s *Server) Objects(prefix string) []Object {
	s.t.Helper()
	s.writing.Lock()
	defer s.writing.Unlock()
	var listing struct{ Items []Object }
	if err := json.Unmarshal(s.must(http.MethodGet, objectsPath+"?prefix="+url.QueryEscape(prefix), "", nil), &listing); err != nil {
		s.t.Fatal(err)
	}
	for i, o := range listing.Items {
		listing.Items[i].Data = s.must(http.MethodGet, objectsPath+"/"+url.PathEscape(o.Name)+"?alt=media", "", nil)
	}
	return listing.Items
}

// Put writes an object.
func (s *Server) Put(o Object) {
	s.t.Helper()
	description, _ := json.Marshal(Object{Name: o.Name, Metadata: o.Metadata})
	const boundary = "--0f6d1c5e7b9a4e21"
	body := strings.Join([]string{boundary, "", string(description), boundary, "", string(o.Data), boundary + "--"}, "\r\n")
	s.must(http.MethodPost, "/upload"+objectsPath+"?uploadType=multipart", "multipart/related; boundary="+boundary[2:], []byte(body))
}

// Delete removes an object, if it exists.
func (s *Server) Delete(name string) {
	s.t.Helper()
	status, reply := s.forward(http.MethodDelete, objectsPath+"/"+url.PathEscape(name), "", nil)
	if status/100 != 2 && status != http.StatusNotFound {
		s.t.Fatalf("deleting %s: %d %s", name, status, reply)
	}
}

const objectsPath = "/storage/v1/b/" + Bucket + "/o"

func (s *Server) must(verb, target, contentType string, body []byte) []byte {
	s.t.Helper()
	status, reply := s.forward(verb, target, contentType, body)
	if status/100 != 2 {
		s.t.Fatalf("%s %s: %d %s", verb, target, status, reply)
	}
	return reply
}
