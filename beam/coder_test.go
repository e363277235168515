package affectbeam_test

import (
	"reflect"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/coder"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
)

func TestRunnersDoNotLookIntoElements(t *testing.T) {
	for _, element := range []any{emotion.Document{}, affectbeam.Tagged{}, affectbeam.Rejected{}, lexicon.Tally{}} {
		if coder.LookupCustomCoder(reflect.TypeOf(element)) == nil {
			t.Errorf("a %T would travel as a row", element)
		}
	}
}
