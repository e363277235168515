package dataset

import (
	"testing"
	"time"
)

func FuzzDate(f *testing.F) {
	for _, date := range []string{
		"2012年3月1日 下午3:30", "2012/3/1 晚上8点半 Asia/Shanghai", "Thu Mar 01 07:30:00 PST 2012", "1/2/2024 3:04 PM", "40969.5", "1330560000", "1 March 2012",
		"September 17th, 2012 at 5:00pm UTC-05", "2012-03-01T10:30:00.5+0800", "01-Mar-12", "Fri Jul 03 2015 18:04:07 GMT+0100 (BST)",
	} {
		f.Add(date)
	}
	f.Fuzz(func(t *testing.T, date string) {
		p := dateParser{order: MonthFirst, given: true, places: map[string]*time.Location{}}
		first, err := p.parse(date)
		if err != nil {
			return
		}
		if again, err := p.parse(first.UTC().Format(time.RFC3339Nano)); first.UTC().Year() < 10000 && first.UTC().Year() >= 0 && !again.Equal(first) {
			t.Errorf("%q is %v, which reads back as %v, %v", date, first, again, err)
		}
	})
}
