package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

var client = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
		return http.ErrUseLastResponse // it has all that is asked, and a store may serve only GET
	}
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization") // net/http would keep it for a subdomain or another port
	}
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	return nil
}}

// answer is a response whose body fails when nothing arrives for too long.
type answer struct {
	*http.Response
	patience time.Duration
	timer    *time.Timer
	cancel   context.CancelCauseFunc
}

// request asks for a file, from a byte on. The caller closes the answer.
func (s *snapshot) request(method, revision, file string, from int64, patience time.Duration) (*answer, error) {
	ctx, cancel := context.WithCancelCause(s.ctx)
	a := &answer{patience: patience, cancel: cancel}
	a.timer = time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing arrived for %v", patience)) })
	request, err := http.NewRequestWithContext(ctx, method, s.endpoint+"/"+s.repository+"/resolve/"+url.PathEscape(revision)+"/"+file, nil)
	if err == nil {
		request.Header.Set("User-Agent", "affect")
		request.Header.Set("Accept-Encoding", "identity") // so that lengths are the file's
		if s.token != "" {
			request.Header.Set("Authorization", "Bearer "+s.token)
		}
		if from > 0 {
			request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
		}
		a.Response, err = client.Do(request)
	}
	if err != nil {
		a.close()
		// The address is left out, since after a redirect it holds a signature.
		return nil, fmt.Errorf("the hub cannot be reached (HF_ENDPOINT names a mirror): %w", cmp.Or(errors.Unwrap(err), err))
	}
	if a.StatusCode >= http.StatusBadRequest {
		a.close()
		return nil, &refusal{a.StatusCode, a.Header.Get("X-Error-Code")}
	}
	return a, nil
}

func (a *answer) Read(p []byte) (int, error) {
	a.timer.Reset(a.patience)
	n, err := a.Body.Read(p)
	a.timer.Stop()
	if err != nil && err != io.EOF { //nolint:errorlint // a Reader returns io.EOF itself
		err = &cut{cmp.Or(context.Cause(a.Request.Context()), err)}
	}
	return n, err
}

func (a *answer) close() {
	if a.Response != nil {
		a.Body.Close()
	}
	a.timer.Stop()
	a.cancel(nil)
}

// description is what the hub says of a file.
type description struct {
	commit, etag string
	size         int64 // 0 if it is unknown
}

func (s *snapshot) describe(revision, file string) (description, error) {
	a, err := s.request(http.MethodHead, revision, file, 0, s.etagTimeout)
	if err != nil {
		return description{}, err
	}
	defer a.close()
	var d description
	size, _ := strconv.ParseUint(cmp.Or(a.Header.Get("X-Linked-Size"), a.Header.Get("Content-Length")), 10, 63)
	d.size = int64(size)
	for r := a.Response; r != nil; r = r.Request.Response { // back through the redirects
		if commit := r.Header.Get("X-Repo-Commit"); commit != "" {
			d.commit, d.etag = commit, cmp.Or(r.Header.Get("X-Linked-Etag"), d.etag, r.Header.Get("ETag"))
		}
	}
	d.etag = strings.Trim(strings.TrimPrefix(d.etag, "W/"), `"`)
	if !commitPattern.MatchString(d.commit) || !etagPattern.MatchString(d.etag) {
		return description{}, errors.New("the server does not answer as a Hugging Face hub does; check HF_ENDPOINT and any proxy")
	}
	return d, nil
}

// cut is the failure of a body to arrive.
type cut struct{ error }

func (c *cut) Unwrap() error { return c.error }

// refusal is an answer that is not the file.
type refusal struct {
	status int
	code   string // the hub's name for the cause
}

func (r *refusal) notFound() bool { return r.status == http.StatusNotFound }

func (r *refusal) Error() string {
	message := fmt.Sprintf("the hub answers %d %s", r.status, http.StatusText(r.status))
	switch {
	case r.code == "RevisionNotFound":
		return message + ": the model has no such revision"
	case r.code == "EntryNotFound":
		return message + ": the repository has no config.json"
	case r.code == "GatedRepo":
		return message + ": accept the model's terms on its page, and set HF_TOKEN"
	case r.notFound() || r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return message + ": check the name, and for a private model HF_TOKEN"
	}
	return message
}
