package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/model"
)

// frameworkVersions are those of org.robolectric:android-all, from API 21 on.
var frameworkVersions = []string{
	"5.0.2_r3-robolectric-r0", "5.1.1_r9-robolectric-r2", "6.0.1_r3-robolectric-r1", "7.0.0_r1-robolectric-r1",
	"7.1.0_r7-robolectric-r1", "8.0.0_r4-robolectric-r1", "8.1.0-robolectric-4611349", "9-robolectric-4913185-2",
	"10-robolectric-5803371", "11-robolectric-6757853", "12-robolectric-7732740", "12.1-robolectric-8229987",
	"13-robolectric-9030017", "14-robolectric-10818077", "15-robolectric-13954326", "16-robolectric-13921718",
	"17-robolectric-16653203",
}

// onBoot names the part of android-all that an app's process has. The rest is
// the system server, with libraries that would clash with an app's own.
var onBoot = model.Patterns{
	"android.", "-android.car.", "-android.support.", "-android.arch.", "-android.databinding.",
	"com.android.dex.", "com.android.framework.", "com.android.i18n.", "com.android.icu.", "com.android.ims.",
	"com.android.internal.", "com.android.net.*;", "com.android.okhttp.", "com.android.okio.", "com.android.org.",
	"com.google.android.collect.", "com.google.android.gles_jni.", "com.google.android.mms.", "com.google.android.util.",
	"dalvik.", "gov.nist.", "java.", "javax.", "-javax.annotation.", "junit.", "libcore.", "sun.",
	"org.apache.commons.codec.", "org.apache.commons.logging.", "org.apache.harmony.", "org.apache.http.",
	"org.ccil.cowan.", "org.json.", "org.kxml2.", "org.w3c.", "org.xml.", "org.xmlpull.",
}

// reserved names the packages of which no app brings a copy on purpose. Their private parts are left out.
var reserved = model.Patterns{"android.", "com.android.", "libcore."}

// internal names the packages that no SDK has ever offered. Their members are left out.
var internal = model.Patterns{"com.android.", "libcore."}

var anonymous = regexp.MustCompile(`\$\d|\$\$|package-info$`)

// readJar returns the classes of a jar that the patterns name.
func readJar(path string, wanted model.Patterns) (classSet, error) {
	jar, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	parser, classes := classfile.NewParser(), classSet{}
	parser.SkipCode = true
	for _, entry := range jar.File {
		text, isClass := strings.CutSuffix(entry.Name, ".class")
		name := model.ClassName(text)
		if !isClass || !wanted.Match(name) || reserved.Match(name) && anonymous.MatchString(text) {
			continue
		}
		data, err := fs.ReadFile(jar, entry.Name)
		if err != nil {
			return nil, err
		}
		c, err := parser.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s!/%s: %w", path, entry.Name, err)
		}
		classes[name] = trimmed(c)
	}
	return classes, nil
}

func trimmed(c *model.Class) *model.Class {
	switch {
	case internal.Match(c.Name):
		return withoutMembers(c)
	case reserved.Match(c.Name):
		return filtered(c, func(m model.Member) bool { return nameable(m) && m.Access.Has(model.Public|model.Protected) })
	}
	// An app's copy of such a class calls its neighbours' accessors, so those matter too.
	return filtered(c, func(m model.Member) bool { return m.Name.String() != "<clinit>" })
}

func withoutMembers(c *model.Class) *model.Class {
	return &model.Class{Name: c.Name, Super: c.Super, Interfaces: c.Interfaces, Access: c.Access, Opaque: true}
}
