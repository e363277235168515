package report_test

import (
	"context"
	"fmt"
	stdhtml "html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/affect/affect/report"
)

// probe runs in a page that frames the reports, as they allow no script of their own.
const probe = `<pre id="out"></pre><script>
onload = () => {
  const faults = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, fault = what => faults.push(frame.name + ": " + what);
    const all = selector => [...page.querySelectorAll(selector)];
    if (page.documentElement.scrollWidth > page.documentElement.clientWidth) fault("scrolls sideways");
    if (all("script, img").length) fault("has the user's markup");
    if (!all("svg").length || all("svg text").some(e => e.getBoundingClientRect().height < 9)) fault("has no readable charts");
    if (!all(".bar").length || all(".bar").some(e => e.offsetWidth < 4)) fault("lacks a bar");
    if (all(".panel").some(e => e.scrollWidth > e.clientWidth)) fault("spills out of a panel");
    if (all("nav a").some(a => !page.getElementById(a.hash.slice(1)))) fault("has a dead link");
  }
  out.textContent = faults.join("; ") || "checked " + frames.length;
}
</script>`

func TestPagesInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium")
	}
	frames := probe
	for name, r := range map[string]*report.Report{
		"English": reportOn(t, polarity, english(), report.Options{By: []string{"shop"}}), "Chinese": chinese(t, ""), "hostile": hostile(t),
	} {
		for _, width := range []int{340, 800, 1280} {
			frames += fmt.Sprintf(`<iframe name="%s at %d" width="%[2]d" srcdoc="%s"></iframe>`, name, width, stdhtml.EscapeString(html(t, r)))
		}
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "frames.html")
	if err := os.WriteFile(path, []byte(`<!doctype html><meta charset="utf-8">`+frames), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + dir, "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if verdict := regexp.MustCompile(`<pre id="out">[^<]*`).Find(dom); err != nil || string(verdict) != `<pre id="out">checked 9` {
		t.Errorf("%s, %v", verdict, err)
	}
}
