package openapi_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema/openapi"
)

func TestAGroupThatHasJustGoneIsPassedOver(t *testing.T) {
	replies := map[string]string{
		"/openapi/v3":                   `{"paths": {"apis/gone.test/v1": {}, "apis/here.test/v1": {}}}`,
		"/openapi/v3/apis/gone.test/v1": "",
		"/openapi/v3/apis/here.test/v1": "{}",
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, replies[r.URL.Path])
	}))
	defer server.Close()
	documents, err := openapi.Fetch(t.Context(), server.Client(), server.URL)
	if err != nil || len(documents) != 1 || documents[0].Path != "apis/here.test/v1" {
		t.Errorf("got %v and the error %v, want the group that is there", documents, err)
	}
}
