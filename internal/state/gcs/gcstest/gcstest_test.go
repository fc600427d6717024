package gcstest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestFrontAddsWhatTheFakeLacks(t *testing.T) {
	s := Start(t, Options{MayMeetLimit: true})
	s.Put(Object{Name: "a/b", Data: []byte("x")})
	s.Put(Object{Name: "c", Data: []byte("y")})
	const (
		upload  = "/upload" + objectsPath + "?uploadType=media&name="
		rewrite = objectsPath + "/c/rewriteTo/b/state/o/"
		sources = `{"sourceObjects":[{"name":"c"}]}`
	)
	for _, step := range []struct {
		verb, target, token string
		want                int
	}{
		{"DELETE", objectsPath + "/a%2Fb?ifGenerationMatch=1", "", 412},
		{"POST", rewrite + "a%2Fb?ifGenerationMatch=0", "", 412},
		{"POST", objectsPath + "/a%2Fb/compose?ifGenerationMatch=1", "", 412},
		{"POST", upload + "c&ifGenerationMatch=0", "", 412},
		{"POST", rewrite + "d?ifGenerationMatch=0", "", 200},
		{"POST", objectsPath + "/e/compose?ifGenerationMatch=0", "", 200},
		{"POST", upload + "d", "", 429},
		{"DELETE", objectsPath + "/e", "", 429},
		{"POST", upload + "f", ReadOnlyToken, 403},
		{"GET", "/storage.googleapis.com" + objectsPath + "/c", ReadOnlyToken, 200},
		{"GET", objectsPath + "/c", StrangerToken, 403},
		{"DELETE", objectsPath + "/a%2Fb?ifGenerationMatch=" + s.generation(objectsPath+"/a%2Fb"), "", 200},
	} {
		for name := range s.written {
			s.written[name] = time.Now().Add(time.Hour) // however slow the machine
		}
		request, reply := httptest.NewRequest(step.verb, step.target, strings.NewReader(sources)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+step.token)
		if s.serve(reply, request); reply.Code != step.want && (step.want != http.StatusOK || reply.Code != http.StatusNoContent) {
			t.Errorf("%s %s: got %d %s, want %d", step.verb, step.target, reply.Code, reply.Body, step.want)
		}
	}
	if counts := s.Counts(); counts.Limited != 2 || counts.Requests != 12 || counts.BytesWritten != 12*len(sources) {
		t.Errorf("counted %+v", counts)
	}
}
