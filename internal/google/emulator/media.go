package emulator

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// mediaRoute returns the verb and path of the method that a request stands for, and
// whether it is an upload. Google's clients put /upload at the root of the endpoint
// that they are given, which drops the host's name from it.
func mediaRoute(r *http.Request) (verb, path string, upload bool) {
	verb, path = r.Method, r.URL.EscapedPath()
	host, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if !strings.Contains(host, ".") {
		host, rest = "www.googleapis.com", host+"/"+rest
	}
	for _, prefix := range []string{"download/", "upload/", "resumable/upload/"} {
		if method, ok := strings.CutPrefix(rest, prefix); ok {
			path, upload = "/"+host+"/"+method, prefix != "download/"
		}
	}
	if upload && r.URL.Query().Has(sessionParameter) {
		verb = http.MethodPost // whatever carries a chunk, the session began so
	}
	return verb, path, upload
}

func (s *Server) upload(r *http.Request, req cloud.Request, body []byte) (reply response, err error) {
	if id := req.Query.Get(sessionParameter); id != "" {
		return s.resume(r, id, body)
	}
	contentType := r.Header.Get("Content-Type")
	switch kind := cmp.Or(req.Query.Get("uploadType"), "media"); kind {
	case "media":
		req.Media = &cloud.Media{Type: contentType, Data: body}
	case "multipart":
		if req.Body, req.Media, err = splitParts(contentType, body); err != nil {
			return reply, err
		}
	case "resumable":
		return s.startSession(r, req, body)
	default:
		return reply, wire.Invalid("uploadType", kind, "Must be media, multipart or resumable.")
	}
	return s.do(r.Context(), req)
}

// splitParts reads a multipart upload: the resource as JSON, then its content.
func splitParts(contentType string, body []byte) (tree.Object, *cloud.Media, error) {
	malformed := wire.Errorf(http.StatusBadRequest, "A multipart upload must be multipart/related, with the metadata and then the media.")
	_, parameters, err := mime.ParseMediaType(strings.ReplaceAll(contentType, "'", `"`)) // gcloud quotes the boundary so
	if err != nil {
		return nil, nil, malformed
	}
	reader := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	var parts [2]cloud.Media
	for i := range parts {
		part, err := reader.NextRawPart()
		if err != nil {
			return nil, nil, malformed
		}
		parts[i].Type = part.Header.Get("Content-Type")
		if parts[i].Data, err = io.ReadAll(part); err != nil {
			return nil, nil, malformed
		}
	}
	metadata, err := decodeBody(parts[0].Data)
	return metadata, &parts[1], err
}

func serveMedia(w http.ResponseWriter, r *http.Request, reply response) {
	field := func(name string) string { return tree.Text(reply.body[name]) }
	h := w.Header()
	h.Set("Content-Type", reply.media.Type)
	h.Set("Content-Security-Policy", "sandbox") // an uploaded page must not script the emulator's origin
	h.Set("X-Goog-Generation", field("generation"))
	h.Set("X-Goog-Metageneration", field("metageneration"))
	h.Set("X-Goog-Hash", "crc32c="+field("crc32c")+",md5="+field("md5Hash"))
	if encoding := field("contentEncoding"); encoding != "" {
		h.Set("Content-Encoding", encoding)
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(reply.media.Data))
}
