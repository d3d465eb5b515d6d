import click


@click.command("cameras")
def command() -> None:
    """List cameras and their modes."""
    from signcam.stream.sources import CameraSettings, Unavailable
    from signcam.stream.sources.camera import CameraSource
    from signcam.stream.sources.devices import list_cameras

    cameras = [CameraSource(index, CameraSettings()) for index in list_cameras()]
    if not cameras:
        click.echo("No camera was found. `signcam live demo` and `signcam live browser` need none on this machine.")
    for camera in cameras:
        click.echo(camera.name)
        try:
            lines = camera.modes()
        except Unavailable as trouble:
            lines = [str(trouble)]
        click.echo("\n".join(f"  {line}" for line in lines))
