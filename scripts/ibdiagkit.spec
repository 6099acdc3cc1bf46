# rpmbuild -tb ibdiagkit-VERSION.tar.gz. On the RHEL family, libcsv is in EPEL.
Name:           ibdiagkit
Version:        0.2.0
Release:        1%{?dist}
Summary:        InfiniBand diagnostics, port control and fabric audit
License:        BSD-2-Clause
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make
BuildRequires:  pkgconfig(glib-2.0) >= 2.68
BuildRequires:  pkgconfig(json-c) >= 0.14
BuildRequires:  pkgconfig(libarchive) >= 3.3.3
BuildRequires:  pkgconfig(smartcols)
BuildRequires:  libcsv-devel libpcap-devel rdma-core-devel

%description
Eight tools that tell what an InfiniBand port is, what it can do and why it is
slow, change it safely, read its counters and its cable, trace routes, and
audit a whole fabric. They run on saved files and on other tools' output as
they do on the fabric.

%package -n libdiag
Summary:        Library for InfiniBand diagnostics

%description -n libdiag
libdiag decodes InfiniBand management data from SDR to XDR, sweeps and
audits a fabric, and traces its routes.

%package -n libdiag-devel
Summary:        Development files for libdiag
Requires:       libdiag%{?_isa} = %{version}-%{release}

%description -n libdiag-devel
The headers, the pkg-config file and three example programs.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/%{name}
%make_build

%install
%make_install
rm %{buildroot}%{_libdir}/libdiag.la

# The other tests need a simulator and OpenSM.
%check
%make_build check-unit

%files
%{_bindir}/*
%{_mandir}/man*/*
%{_docdir}/%{name}
%{_datadir}/bash-completion/completions/*
%{_datadir}/zsh/site-functions/*

%files -n libdiag
%license LICENSE
%{_libdir}/libdiag.so.*

%files -n libdiag-devel
%doc examples/*.c
%{_includedir}/libdiag
%{_libdir}/libdiag.so
%{_libdir}/pkgconfig/libdiag.pc

%changelog
* Thu Dec 31 2026 The ibdiagkit developers - 0.2.0-1
- First release
