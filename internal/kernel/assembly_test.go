package kernel

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// beyondAVX2 finds avo's note of an AVX-512 instruction, the registers that only
// AVX-512 has, and instructions encoded by hand, of which avo knows nothing.
var beyondAVX2 = regexp.MustCompile(`Requires:.*AVX512\w*|\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7]|BYTE|WORD|LONG|QUAD)\b`)

// A processor with AVX-512 runs such a kernel without complaint, so no other test there can tell.
func TestAVX2KernelsNeedNothingMore(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, function := range strings.Split(string(assembly), "// func ")[1:] {
		name, _, _ := strings.Cut(function, "(")
		if strings.HasSuffix(name, "AVX2") {
			if checked++; beyondAVX2.MatchString(function) {
				t.Errorf("%s uses %s", name, beyondAVX2.FindString(function))
			}
		} else if name == "addAVX512" && !beyondAVX2.MatchString(function) {
			t.Error("the check passes an AVX-512 kernel")
		}
	}
	if checked == 0 {
		t.Error("no AVX2 kernel was found")
	}
}
