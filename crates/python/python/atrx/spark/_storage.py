"""The Hadoop file systems that Spark reads through, as the driver sees them."""

from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext


class Storage:
    def __init__(self, context: SparkContext) -> None:
        # PySpark has no public way to a file system.
        jvm: Any = context._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        self._copy = jvm.org.apache.hadoop.fs.FileUtil.copy
        self._settings = context._jsc.hadoopConfiguration()

    def url(self, name: str) -> str:
        """The full URL, as Spark spells it."""
        system, path = self._find(name)
        return str(system.makeQualified(path).toString())

    def exists(self, url: str) -> bool:
        system, path = self._find(url)
        return bool(system.exists(path))

    def is_folder(self, url: str) -> bool:
        system, path = self._find(url)
        return bool(system.isDirectory(path))

    def children(self, url: str) -> list[tuple[str, int | None]]:
        """The URL and size of each, in order. A folder has no size."""
        system, path = self._find(url)
        return sorted(
            (child.getPath().toString(), None if child.isDirectory() else child.getLen())
            for child in system.listStatus(path)
        )

    def copy(self, source: str, target: str) -> None:
        self._copy(*self._find(source), *self._find(target), False, self._settings)

    def remove(self, url: str) -> None:
        system, path = self._find(url)
        system.delete(path, True)

    def _find(self, url: str) -> tuple[Any, Any]:
        path = self._path(url)
        return path.getFileSystem(self._settings), path


def cause_of(error: Py4JJavaError) -> str:
    return str(error.java_exception.toString()).partition("\n")[0]
