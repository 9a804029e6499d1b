"""Write the files that make a folder of sources a Unity package and a .NET library."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import PurePosixPath

SAMPLES = "Samples~"

_IMPORTERS = {
    "": "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n",
    ".cs": "MonoImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  defaultReferences: []\n"
    "  executionOrder: 0\n  icon: {instanceID: 0}\n",
    ".asmdef": "AssemblyDefinitionImporter:\n  externalObjects: {}\n",
    ".json": "PackageManifestImporter:\n  externalObjects: {}\n",
    ".csproj": "DefaultImporter:\n  externalObjects: {}\n",
}

# Unity passes over a folder whose name ends in ~. The SDK is imported by hand so that it builds into one.
_LIBRARY = """\
<Project>
  <PropertyGroup>
    <BaseIntermediateOutputPath>Build~/obj/</BaseIntermediateOutputPath>
    <BaseOutputPath>Build~/bin/</BaseOutputPath>
  </PropertyGroup>
  <Import Project="Sdk.props" Sdk="Microsoft.NET.Sdk" />
  <PropertyGroup>
    <VolitionFramework Condition="'$(VolitionFramework)' == ''">\
net$(BundledNETCoreAppTargetFrameworkVersion)</VolitionFramework>
    <TargetFramework>$(VolitionFramework)</TargetFramework>
    <LangVersion>7.3</LangVersion>
    <EnableDefaultItems>false</EnableDefaultItems>
    <GenerateAssemblyInfo>false</GenerateAssemblyInfo>
    <GenerateTargetFrameworkAttribute>false</GenerateTargetFrameworkAttribute>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="Runtime/**/*.cs" />
  </ItemGroup>
  <Import Project="Sdk.targets" Sdk="Microsoft.NET.Sdk" />
</Project>
"""


def project_files(name: str) -> dict[str, str]:
    namespace = f"Volition.{name}"
    sample = {
        "displayName": "Character",
        "description": "A MonoBehaviour that fills the inputs and acts on each choice.",
        "path": f"{SAMPLES}/Character",
    }
    package_name = name.lower() if name.isascii() else f"brain-{_digest(name)[:12]}"
    package = {
        "name": f"com.volition.{package_name}",
        "version": "1.0.0",
        "displayName": f"Volition {name}",
        "description": "A Utility AI brain, exported by Volition.",
        "unity": "2019.4",
        "samples": [sample],
    }
    assembly = {"name": namespace, "references": [], "autoReferenced": True, "noEngineReferences": True}
    return {
        "package.json": json.dumps(package, indent=2) + "\n",
        f"{namespace}.csproj": _LIBRARY,
        f"Runtime/{namespace}.asmdef": json.dumps(assembly, indent=2) + "\n",
    }


def meta_files(name: str, paths: Iterable[str]) -> dict[str, str]:
    """Return a .meta file for each file and folder. In a read-only package, Unity ignores any without one.

    A GUID depends on the export's name and the path, so it is stable, and differs between exports.
    """
    assets = {each for path in map(PurePosixPath, paths) for each in (path, *path.parents[:-1])}
    return {
        f"{asset}.meta": f"fileFormatVersion: 2\nguid: {_digest(f'{name}/{asset}')}\n"
        f"{_IMPORTERS[asset.suffix]}  userData:\n  assetBundleName:\n  assetBundleVariant:\n"
        for asset in sorted(assets)
        if asset.parts[0] != SAMPLES or len(asset.parts) > 2
    }


def _digest(text: str) -> str:
    return hashlib.sha256(f"volition {text}".encode()).hexdigest()[:32]
