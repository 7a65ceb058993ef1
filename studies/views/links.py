from allauth.account.utils import perform_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from studies.access import current_user, public
from studies.forms import NewAccountForm
from studies.links import usable_links, use_link
from studies.tokens import hash_token


@public
def access_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link, because mail scanners and chat previews open links too."""
    link = usable_links().filter(token_hash=hash_token(token)).first()
    if link is None:
        return render(request, "studies/link_spent.html", status=410)
    user = link.user
    if not user and request.user.is_authenticated and current_user(request).has_usable_password():
        user = None if current_user(request).is_for_link else current_user(request)
    form = None if user else NewAccountForm(request.POST if request.method == "POST" else None)
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "studies/link.html", {"link": link, "form": form})
    with transaction.atomic():
        user = form.save() if form else user
        assert user is not None
        use_link(link, user)
    if user == request.user:
        return redirect(link.next_url)
    return perform_login(request, user, email_verification="none", redirect_url=link.next_url)
