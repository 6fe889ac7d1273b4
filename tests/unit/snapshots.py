"""Takes snapshots, and runs modules on them with no cluster."""

from tables import Site

from golden import product


class Away(Site):
    def __call__(self, method, url, headers, body):
        raise AssertionError(f"{method} {url}")


def offline(folder, module="network_info", check_mode=False, **options):
    return product.run(module, {**options, "snapshot": str(folder)}, Away(), check_mode, diff=True)


def take(site, folder, **options):
    return site.succeeds(module="snapshot", output_dir=str(folder), **options)


def all_text(folder):
    return "".join(path.read_text() for path in folder.iterdir())
