from config.management.commands import serve
from console.demo import create_demo


class Command(serve.Command):
    help = "Serve a ten-minute demonstration event with scripted traders and no real money."

    def print_links(self) -> None:
        demo = create_demo()
        self.stdout.write(
            f"Take part (one-time link):\n  {demo.participant_link}\n"
            f"Watch as the researcher (one-time link; use a private window or another browser):\n"
            f"  {demo.researcher_link}"
        )
