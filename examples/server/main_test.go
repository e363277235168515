package main

import (
	"context"
	"encoding/json/v2"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func reviewModel(t *testing.T) emotion.Model {
	set, err := dataset.Read(t.Context(), "../data/en-reviews.csv", dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := linear.NGram{}.Fit(t.Context(), set.Examples, emotion.Training{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func post(handler http.Handler, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/predict", strings.NewReader(body)))
	return w
}

func TestAnswersInOrder(t *testing.T) {
	w := post(newHandler(reviewModel(t), time.Minute), `[{"id": "a", "text": "terrible and rude"}, {"text": "wonderful, the best \ud83d"}]`)
	var got []answer
	if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || len(got) != 2 {
		t.Fatal(w.Body, err)
	}
	if got[0].ID != "a" || got[0].Label != "negative" || got[1].Label != "positive" || got[1].Scores["positive"] <= 0.5 {
		t.Errorf("got %v", got)
	}
}

func TestRefusals(t *testing.T) {
	model := reviewModel(t)
	for _, c := range []struct {
		body   string
		status int
		cause  string
	}{
		{`{"text": "good"}`, 400, "JSON list"},
		{`[] []`, 400, "JSON list"},
		{"[{\"text\": \"\xba\xc3\"}]", 400, "UTF-8"},
		{`[{"txt": "good"}]`, 400, `unknown field "txt"`},
		{`[{}, {"votes": {"joy": -1}}]`, 400, "document 1"},
		{"[" + strings.Repeat("{},", maxDocuments) + "{}]", 400, "the limit is"},
		{`[{"text": "` + strings.Repeat("a", maxBodyBytes) + `"}]`, 413, "bytes"},
	} {
		if w := post(newHandler(model, time.Minute), c.body); w.Code != c.status || !strings.Contains(w.Body.String(), c.cause) {
			t.Errorf("%.40q: %d %s", c.body, w.Code, w.Body)
		}
	}
	if w := post(newHandler(model, 0), `[{"text": "good"}]`); w.Code != http.StatusServiceUnavailable {
		t.Errorf("out of time: %d %s", w.Code, w.Body)
	}
}

// signalling tells when it is closed.
type signalling struct {
	net.Listener
	closed chan struct{}
}

func (l signalling) Close() error { close(l.closed); return l.Listener.Close() }

func TestShutdownFinishesARequestUnderWay(t *testing.T) {
	listener := signalling{httptest.NewUnstartedServer(nil).Listener, make(chan struct{})}
	handler, served := newHandler(reviewModel(t), time.Minute), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		served <- serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stop()
			<-listener.closed
			select {
			case <-time.After(50 * time.Millisecond):
				handler.ServeHTTP(w, r)
			case err := <-served:
				served <- err
				http.Error(w, "serve did not wait", http.StatusGone)
			}
		}))
	}()
	response, err := http.Post("http://"+listener.Addr().String()+"/predict", "application/json", strings.NewReader(`[{"text": "the best"}]`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(body), `"label":"positive"`) {
		t.Errorf("got %s, %v", body, err)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}
