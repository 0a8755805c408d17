package program

import "testing"

func TestEveryFeatureIsReadBackFromItsName(t *testing.T) {
	for feature := range featureGroups["all"].Each() {
		var read Features
		if err := read.UnmarshalText([]byte(feature.String())); err != nil || read != feature {
			t.Errorf("feature %#x is named %q, which gives %#x, %v", uint64(feature), feature, uint64(read), err)
		}
	}
}

func TestEveryDeviationIsReadBackFromItsName(t *testing.T) {
	for deviation := range AllDeviations.Each() {
		var read Deviations
		if err := read.UnmarshalText([]byte(deviation.String())); err != nil || read != deviation {
			t.Errorf("deviation %#x is named %q, which gives %#x, %v", uint64(deviation), deviation, uint64(read), err)
		}
	}
}
